eval sprintf('set terminal tikz size %fin,%fin clip font "\\sffamily,%.1f" linewidth %f dashlength 0.5', \
             width_in, height_in, font_pt, font_pt/3.2)
marker_scale = font_pt/7.0; set key spacing 1.45 samplen 3
set ytics offset 0.3, 0
