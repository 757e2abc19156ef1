"""Put the back ends to the same boards, and compare what they say."""
