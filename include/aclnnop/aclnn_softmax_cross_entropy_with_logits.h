#pragma once
#include "aclnn_util.h"

// For each row, loss = -sum(labels * log(softmax(features))), and backprop = softmax(features) - labels.
ACLNN_PAIR(nn, aclnnSoftmaxCrossEntropyWithLogits, const aclTensor* features, aclTensor* labels, aclTensor* loss,
           aclTensor* backprop);
