// Made by tools/refit-planner. A line is the compute capability, the bytes of a real number, the model and its weights.
{90, 8, Model::both_ways, {0.97, 1.2, 3.5, 0.4, 14, 6.5, 1.92, 1.6, 0.7, 0.33, 0, 0, 0, 0, 0, 0, 6.5}},
{90, 8, Model::one_way, {0.97, 1.2, 3.5, 0.4, 28, 6.5, 0.96, 1.6, 0.7, 0.33, 0, 0, 0, 0, 0, 0, 3.2}},
{90, 8, Model::pairs, {0.97, 1.2, 3.5, 0.4, 14, 6.5, 1.92, 0, 0, 0, 0, 0, 0, 0, 0, 0}},
{90, 8, Model::turn, {4, 2, 0.3, 1, 1, 0.3, 0, 0, 3, 0, 0, 100, 0, 0, 0, 0}},
