"""The form that takes a file through the four steps. Start reading at `form`."""
