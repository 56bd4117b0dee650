"""The Assistant's page on the procedure that is being written, and its sections."""
