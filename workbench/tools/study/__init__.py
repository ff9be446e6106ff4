"""What a study is made of. A study is a question that suits only one game, and lives in that game's folder."""
