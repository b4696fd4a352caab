"""The `.backscope` file, and writing files safely."""
