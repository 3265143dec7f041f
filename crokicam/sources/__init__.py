"""Photos, folders, video files and cameras."""
