"""Small pieces that every region of the window uses."""
