cases 1..50 until eof { M N: 1..1099 }
