unset ytics; set border (GPVAL_X_MIN < 0 ? 1 : 3) front; set yzeroaxis linewidth 0.6 linecolor rgb ink dashtype solid
set grid xtics back linestyle 100; set style fill solid noborder; set x2range [0:1]
set for [g = 1:|groups|] label g groups[g] at graph 0, first g - 1 right offset screen -screen_x(0.5), 0
digits(v) = abs(v) >= 1e6 || (v != 0 && abs(v) < 0.1) ? sprintf('%.2g', v) : \
    sprintf(abs(v) >= 99.95 ? '%.0f' : abs(v) >= 9.995 ? '%.1f' : '%.2f', v)
