"""Reviews of played games. The package is not called `review`, which would hide the function `ml.review`."""
