"""The tasks' pictures. Nothing here is imported until a frame is asked for."""
