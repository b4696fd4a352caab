"""The picture of the network: scene → painter, and the view and controls around it."""
