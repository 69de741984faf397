# ---- The style of every figure ----
# Needs: format, picture, width_in, height_in, font_pt. One em is the size of the font.

set encoding utf8
typeface = 'Arial'
line_pt = font_pt / 8.0

# The terminals disagree on what a size of 1 means. These factors make text font_pt high, a line
# of width 1 line_pt thick, and a marker of size 1 about half an em across.
if (format eq 'svg') {
    set terminal svg size ceil(96*width_in), ceil(96*height_in) noenhanced background 'white' \
        font sprintf('%s,%.2f', typeface, font_pt*96/72.0) linewidth line_pt*96/72.0
    marker_scale = font_pt / 14.0
}
if (format eq 'png') {
    dpi = width_in > 10 ? 144 : 300
    set terminal pngcairo size floor(dpi*width_in + 0.5), floor(dpi*height_in + 0.5) noenhanced \
        background 'white' font sprintf('%s,%.2f', typeface, font_pt) fontscale dpi/96.0 \
        linewidth line_pt*dpi/72.0 dashlength line_pt*dpi/150.0
    marker_scale = font_pt * dpi / 1000.0
}
if (format eq 'pdf') {
    set terminal pdfcairo size width_in in, height_in in noenhanced \
        font sprintf('%s,%.2f', typeface, font_pt) fontscale 0.75 \
        linewidth 2*line_pt dashlength line_pt
    marker_scale = font_pt / 14.0
}
if (format eq 'tikz') {
    # Text takes the sans-serif typeface of the document.
    eval sprintf('set terminal tikz size %fin,%fin clip font "\\sffamily,%.1f" ', \
                 width_in, height_in, font_pt).sprintf('linewidth %f dashlength 0.5', line_pt/0.4)
    marker_scale = font_pt / 7.0
}
set output picture

# From ems, counted from the top left corner, to screen coordinates.
screen_x(em) = em * font_pt / (72.0 * width_in)
screen_y(em) = 1 - em * font_pt / (72.0 * height_in)

# Neighbouring colours differ in lightness and avoid red against green. Each series also has
# its own marker and dashes, so none relies on colour. Open markers let a series below show.
array colours[10] = [0x0B5CAD, 0xE69F00, 0x1A1A1A, 0x009E73, 0x882255, \
                     0x56B4E9, 0xD55E00, 0x777777, 0xCC79A7, 0x332288]
array markers[10] = [7, 4, 9, 12, 11, 6, 5, 8, 13, 10]
ink = 0x222222
faint = 0x666666
alarm = 0xCC0000
colour(n) = n < 1 ? faint : colours[(n - 1) % 10 + 1]
marker(n) = markers[(n - 1 + (n - 1) / 10) % 10 + 1]
# SVG outlines an open marker with a hairline, so it is drawn again a little smaller.
rings(n) = format eq 'svg' && marker(n) % 2 == 0 ? 2 : 1
ring_size(ring) = marker_scale * (ring == 1 ? 1 : 0.8)
dashes(n) = (n - 1) % 5 + 1
set dashtype 1 solid
set dashtype 2 (8, 4)
set dashtype 3 (2, 3)
set dashtype 4 (10, 3, 2, 3)
set dashtype 5 (4, 4)
limit_dashes = 6
set dashtype 6 (12, 6)
set palette defined (0 '#F4F8FB', 1 '#A6CBE8', 2 '#3F88C5', 3 '#08306B') maxcolors 64

# A value as it is written in a bar's row: three digits or more.
digits(v) = abs(v) >= 1e6 || (v != 0 && abs(v) < 0.1) ? sprintf('%.2g', v) : \
    sprintf(abs(v) >= 99.95 ? '%.0f' : abs(v) >= 9.995 ? '%.1f' : '%.2f', v)

set pointsize marker_scale
set border 3 back linewidth 0.6 linecolor rgb ink
set tics out nomirror scale 0.5, 0.25 textcolor rgb ink
set style line 100 linecolor rgb '#E2E2E2' linewidth 0.5 dashtype solid
set xtics offset 0, format eq 'svg' ? 0.35 : format eq 'tikz' ? 0 : 0.3
set ytics offset 0.3, 0
set errorbars 0.5
set pointintervalbox 0.001  # no blank disc inside a whisker; 5.4 takes 0 for the default
set key off noautotitle
