"""Right answers built differently from the model's. Each must pass."""

import numpy as np

import tensorkata as tk


def one_hot(labels, classes):
    return np.eye(classes)[labels.numpy()]


def band_mask(n, width):
    return tk.from_numpy(np.tri(n, dtype=bool) & ~np.tri(n, k=-width, dtype=bool))


def row_shares(table):
    return (table.t() * (1 / (table @ tk.ones(table.shape[1])))).t()


def standardise_channels(images):
    last = images.permute(0, 2, 3, 1)
    pixels = last.reshape(-1, last.shape[-1])
    mean = pixels.mean(0)
    deviation = ((pixels * pixels).mean(0) - mean * mean) ** 0.5
    return (last / deviation - mean / deviation).permute(0, 3, 1, 2)


def masked_mean(values, lengths):
    running = np.cumsum(values.numpy() / lengths.numpy()[:, None], axis=1)
    return running[np.arange(len(values)), lengths.numpy() - 1]


def pairwise_distances(a, b):
    return tk.sqrt((a * a).sum(1).unsqueeze(1) + (b * b).sum(1) - 2 * a @ b.t())


def class_means(points, labels, classes):
    weights = (labels.view(-1, 1) == tk.arange(classes)).float()
    return (weights / (weights.sum(0) + 1e-8)).t() @ points
