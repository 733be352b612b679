"""What every other folder builds on: errors, files, the cache, threads, time and spans."""
