set terminal svg size ceil(96*width_in), ceil(96*height_in) noenhanced background 'white' \
    font sprintf('Arial,%.2f', font_pt) fontscale 96/72.0 linewidth font_pt/6.0
marker_scale = font_pt/10.5; set key spacing 1.14 samplen 2.8
set xtics offset 0, 0.25; set ytics offset 0.3, 0; set xlabel offset 0, 0.6; set ylabel offset -0.3, 0
