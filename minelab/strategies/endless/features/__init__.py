"""This package computes the features, which are the inputs of the endless player's networks."""
