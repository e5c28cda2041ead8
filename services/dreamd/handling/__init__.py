"""What several services do alike: handling commands, recording events, relaying them."""
