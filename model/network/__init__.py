"""A fully connected network and the equations of its forward pass, backward pass and update."""
