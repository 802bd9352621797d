"""The density of four random bands, each holding two electrons."""

import numpy as np

import psikern

grid = psikern.Grid((24, 24, 24))
box = np.indices((11, 11, 11)).reshape(3, -1).T - 5
miller = box[(box**2).sum(axis=1) <= 25]
sphere = psikern.Sphere(grid, miller)

rng = np.random.default_rng(0)
psi = rng.normal(size=(4, sphere.npw)) + 1j * rng.normal(size=(4, sphere.npw))
psikern.band_normalize(psi)

volume = 270.0
rho = np.zeros(grid.shape)
psikern.accumulate_density(sphere, psi, np.full(4, 2 / volume), rho)
print(f"electrons: {rho.mean() * volume:.6f}")
