"""Other people's Gymnasium goal environments, made to look like our batched scenes."""
