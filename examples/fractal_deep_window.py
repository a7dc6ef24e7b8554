"""Count and draw the very middle of a fractal whose side has 699 digits."""

from gridwright import fractal

power = fractal.read("mosaic", depth=1000, mod=7)
corner = power.shape[0] // 2 - 312
window = fractal.Window(corner, corner, height=625, width=625)

print(fractal.stats(power, window=window))
fractal.render(power, window=window, palette="ocean").save("middle.png")
