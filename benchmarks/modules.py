"""The time to bound a network of ResNet-18's shape, beside one forward pass of it."""

import time

import torch
from torch import nn

import vcdim

SHAPE = 3, 224, 224


def normalised(before: int, after: int, size: int, stride: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(before, after, size, stride, size // 2, bias=False), nn.BatchNorm2d(after)]


class Block(nn.Module):
    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = after // before
        self.path = nn.Sequential(
            *normalised(before, after, 3, stride), nn.ReLU(True), *normalised(after, after, 3)
        )
        self.skip = nn.Sequential(*normalised(before, after, 1, 2) if stride > 1 else ())

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        out = self.path(x)
        out += self.skip(x)
        return out.relu_()


def resnet18() -> nn.Module:
    widths = 64, 64, 64, 128, 128, 256, 256, 512, 512
    return nn.Sequential(
        *normalised(3, 64, 7, 2),
        *(nn.ReLU(True), nn.MaxPool2d(3, 2, 1)),
        *map(Block, widths, widths[1:]),
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000)),
    )


def seconds(work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    module = resnet18().eval()
    with torch.no_grad():
        forward = min(seconds(lambda: module(torch.zeros(1, *SHAPE))) for _ in range(5))
    ours = seconds(lambda: vcdim.dimension(module, input_shape=SHAPE))
    print("\n## A PyTorch module\n")
    print(f"`dimension` of a ResNet-18 takes {ours:.2f} s on its first call, with its imports.")
    print(f"One forward pass takes {forward:.3f} s.")
