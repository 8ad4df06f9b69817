"""The optional language model. Whatever it is asked has a local answer too, which stands when it fails."""
