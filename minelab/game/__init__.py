"""The simulator: rules and seeded layouts, walled and endless."""
