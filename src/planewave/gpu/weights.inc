// Made by tools/refit-planner. A line is the compute capability, the bytes of a real number, the model and its weights.
{90, 4, Model::both_ways, {5.355, 1.394, 0, 0, 0, 0, 0, 0, 0, 0.1101, 512.1, 0, 806.6, 0, 0, 0, 7.321, 9.409, 0.7393, 0, 0.1662}},  // 40 timings, good to 4%; a box's choice is 1% from its best
{90, 4, Model::one_way, {2.682, 1.81, 0, 0, 0, 0, 0, 0, 0, 0, 1777, 0, 4349, 0, 0, 8.839, 0, 0, 0.5693, 0, 1.145}},  // 40 timings, good to 6%; a box's choice is 0% from its best
{90, 4, Model::pairs, {0, 0.6835, 10.65, 1.034, 0, 0, 4.182, 0, 0.59, 0.1287, 1462, 0, 852.4, 0, 0, 18.39, 0, 0, 0, 0, 8.987}},  // 40 timings, good to 5%; a box's choice is 1% from its best
{90, 4, Model::turn, {0, 0.7844, 0, 0, 9.229, 0.1169, 0, 1.77e+04, 0, 6.36, 10.36, 353.3, 0, 0.008458, 0, 0, 5.539, 6.812, 0, 0, 0}},  // 40 timings, good to 5%; a box's choice is 0% from its best
{90, 8, Model::both_ways, {3.014, 1.012, 0, 0.1473, 103, 7.82, 1.242, 0, 0.1509, 0.0778, 869, 0, 1266, 9.831, 0, 1.622, 6.324, 0.9321, 0.2349, 0, 0.8401}},  // 237 timings, good to 5%; a box's choice is 1% from its best
{90, 8, Model::one_way, {1.115, 2.183, 2.422, 0.2569, 0, 7.992, 0.5131, 0, 0, 0, 1101, 0, 2795, 0.06663, 0, 0, 3.669, 0.1536, 0.1396, 0, 0.5952}},  // 237 timings, good to 6%; a box's choice is 2% from its best
{90, 8, Model::pairs, {0, 2.18, 6.124, 0.08305, 0, 22.68, 4.097, 1.145, 0.6141, 0, 1124, 38.41, 182.2, 1.084, 1.145, 0, 0, 0, 0, 0.01024, 4.3}},  // 168 timings, good to 5%; a box's choice is 1% from its best
{90, 8, Model::turn, {0.9475, 0.9093, 0, 0, 0, 0.7632, 231.8, 6409, 0, 6.38, 34.94, 60.3, 7905, 0, 0.4266, 0, 7.001, 10.91, 0, 0, 0}},  // 168 timings, good to 8%; a box's choice is 7% from its best
