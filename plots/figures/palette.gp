set palette defined (0 '#F4F8FB', 1 '#A6CBE8', 2 '#3F88C5', 3 '#08306B') maxcolors 64
