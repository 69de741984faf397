dpi = width_in > 10 ? 144 : 300; marker_scale = font_pt*dpi/1000.0; set key spacing 1.14 samplen 2.8
set terminal pngcairo size floor(dpi*width_in + 0.5), floor(dpi*height_in + 0.5) noenhanced \
    font 'Arial,'.sprintf('%.2f', font_pt) fontscale dpi/96.0 linewidth font_pt*dpi/576.0 dashlength font_pt*dpi/1200.0
set xtics offset 0, 0.3; set ytics offset 0.3, 0; set xlabel offset 0, 0.6
