"""Question files to questions, and questions to drawn variants."""
