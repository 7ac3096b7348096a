"""This package plays any page, by screenshots and real mouse events."""
