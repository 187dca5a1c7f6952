"""Small utilities, each with a promise that an example or two cannot pin down."""
