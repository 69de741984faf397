set terminal pdfcairo size width_in in, height_in in noenhanced \
    font sprintf('Arial,%.2f', font_pt) fontscale 0.75 linewidth font_pt/4.0 dashlength font_pt/8.0
marker_scale = font_pt/14.0; set key spacing 1.14 samplen 2.8
set xtics offset 0, 0.3; set ytics offset 0.3, 0; set xlabel offset 0, 0.6
