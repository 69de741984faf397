# The style. An em is the font's size; screen_x and screen_y count ems from the top left corner.
width_em = 72.0*width_in/font_pt; height_em = 72.0*height_in/font_pt
screen_x(em) = em/width_em; screen_y(em) = 1 - em/height_em
array colours[10] = [0x0B5CAD, 0xE69F00, 0x1A1A1A, 0x009E73, 0x882255, 0x56B4E9, 0xD55E00, 0x777777, 0xCC79A7, 0x332288]
ink = 0x222222; faint = 0x666666; alarm = 0xCC0000; colour(n) = n < 1 ? faint : colours[(n - 1)%10 + 1]
set border 3 back linewidth 0.6 linecolor rgb ink; set tics out nomirror scale 0.5, 0.25
set style line 100 linecolor rgb '#E2E2E2' linewidth 0.5 dashtype solid  # for the grid
set pointsize marker_scale; set pointintervalbox 0.02; set errorbars 0.5; set key off noautotitle Left reverse
