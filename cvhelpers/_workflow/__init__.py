"""`select_model`. Start reading at `four_steps`."""
