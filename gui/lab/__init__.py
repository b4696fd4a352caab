"""The lab: views of why a network learns or fails."""
