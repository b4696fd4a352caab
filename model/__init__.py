"""The network, its passes, training, data and files. Nothing here imports Qt."""
