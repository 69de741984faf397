set for [i = 1:|tint|] object i rectangle from left[i], top[i] to right[i], bottom[i] back noclip fillcolor rgb tint[i] fillstyle solid noborder
set for [i = 1:|tint|] object i fillstyle solid border linecolor rgb (tint[i] == box || tint[i] == sm ? edge : tint[i]) linewidth 0.5
set for [i = 1:|texts|] label 100 + i texts[i] at text_x[i], text_y[i] front textcolor rgb text_ink[i]
