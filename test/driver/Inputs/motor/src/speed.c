int speed() { return SPEED; }
