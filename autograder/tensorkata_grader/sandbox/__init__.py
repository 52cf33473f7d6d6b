"""Run students' code in processes that hold no secret and can do no harm."""
