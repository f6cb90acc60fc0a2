"""Both papers' equations as they are printed: one unpadded row and one step at a time, in float64.

`weights` maps the shipped model's parameter names to tensors. No code is shared with the package.
"""

import torch


def lstm_step(x, hidden, cell, input_weight, hidden_weight, bias):
    i, f, g, o = (input_weight @ x + hidden_weight @ hidden + bias).chunk(4)
    cell = torch.sigmoid(f) * cell + torch.sigmoid(i) * torch.tanh(g)
    return torch.sigmoid(o) * torch.tanh(cell), cell


def lstm(inputs, weights, name, suffix=""):
    input_weight, hidden_weight = weights[f"{name}.weight_ih_l0{suffix}"], weights[f"{name}.weight_hh_l0{suffix}"]
    hidden = cell = torch.zeros(hidden_weight.shape[1], dtype=torch.float64)
    states = []
    for x in inputs:
        hidden, cell = lstm_step(x, hidden, cell, input_weight[:, :-1], hidden_weight, input_weight[:, -1])
        states.append(hidden)
    return states


def bilstm(inputs, weights, name):
    return lstm(inputs, weights, name), lstm(inputs[::-1], weights, name, "_reverse")[::-1]


def cosine(a, b):
    return a @ b / (a.norm() * b.norm())


def mpcn(question_vectors, passage_vectors, weights):
    q, p = lstm(question_vectors, weights, "encoder"), lstm(passage_vectors, weights, "encoder")
    filtered = [max(cosine(q_i, p_j) for q_i in q) * p_j for p_j in p]
    big_q, big_p, big_filtered = (torch.stack(columns, dim=1) for columns in (q, p, filtered))
    affinity = big_filtered.T @ big_q
    c_q, c_p = big_p @ affinity.softmax(0), big_q @ affinity.T.softmax(0)
    h_q = bilstm([torch.cat([q_i, c_q[:, i]]) for i, q_i in enumerate(q)], weights, "context")
    h_p = bilstm([torch.cat([p_j, c_p[:, j]]) for j, p_j in enumerate(filtered)], weights, "context")

    def f_w(v_1, v_2, w):
        return torch.stack([cosine(w_k * v_1, w_k * v_2) for w_k in w])

    matching = []
    for j in range(len(p)):
        parts = []
        for direction, whole_question in ((0, h_q[0][-1]), (1, h_q[1][0])):
            w_full, w_max, w_mean = weights["matching.weight"][direction]
            h_j = h_p[direction][j]
            parts.append(f_w(h_j, whole_question, w_full))
            parts.append(torch.stack([f_w(h_j, h_i, w_max) for h_i in h_q[direction]]).max(0).values)
            parts.append(torch.stack([f_w(h_j, h_i, w_mean) for h_i in h_q[direction]]).mean(0))
        matching.append(torch.cat(parts))
    u = torch.stack([torch.cat(pair) for pair in zip(*bilstm(matching, weights, "decoder"), strict=True)])
    return u @ weights["span.weight"][0], u @ weights["span.weight"][1]


def match_direction(h_p, h_q, weights, name):
    passage, question, recurrent, bias, w = (
        weights[f"{name}.{part}"] for part in ("passage", "question", "recurrent", "bias", "score")
    )
    h = len(w)
    w_p, w_q, w_r, b_p = passage[:h].T, question[:h].T, recurrent[:, :h], bias[:h]
    input_weight = torch.cat([passage[h:], question[h:]], dim=1)
    h_r = cell = torch.zeros(h, dtype=torch.float64)
    states = []
    for h_i in h_p:
        g = torch.tanh(h_q @ w_q + (h_i @ w_p + h_r @ w_r + b_p))
        alpha = (g @ w).softmax(0)
        z = torch.cat([h_i, alpha @ h_q])
        h_r, cell = lstm_step(z, h_r, cell, input_weight, recurrent[:, h:].T, bias[h:])
        states.append(h_r)
    return states


def match_lstm(question_vectors, passage_vectors, weights):
    h_p = lstm(passage_vectors, weights, "encoder")
    h_q = torch.stack(lstm(question_vectors, weights, "question_encoder"))
    forward = match_direction(h_p, h_q, weights, "directions.0")
    backward = match_direction(h_p[::-1], h_q, weights, "directions.1")[::-1]
    h_r = torch.cat([torch.stack(forward), torch.stack(backward)], dim=1)

    big_v, b_a = weights["pointer.states.weight"].T, weights["pointer.states.bias"]
    w_a, v = weights["pointer.answer.weight"].T, weights["pointer.score.weight"][0]
    cell_weights = (*weights["pointer.gates.weight"].chunk(2, dim=1), weights["pointer.gates.bias"])
    h_a = cell = torch.zeros(h_r.shape[1], dtype=torch.float64)
    logits = []
    for _ in range(2):
        logits.append(torch.tanh(h_r @ big_v + (h_a @ w_a + b_a)) @ v)
        h_a, cell = lstm_step(logits[-1].softmax(0) @ h_r, h_a, cell, *cell_weights)
    return tuple(logits)
