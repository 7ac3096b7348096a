"""The chance to win a position: exact in an endgame, and otherwise estimated by playing the position out."""
