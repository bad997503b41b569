"""One module for each kind of exercise. Each chooses rules, and writes what they find on a sheet."""
