"""What is wrong with an answer, as data. Each finding is a statement that holds on every case that was tried."""
