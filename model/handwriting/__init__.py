"""From a pen or a picture to the pixels a network reads, and what it makes of them."""
