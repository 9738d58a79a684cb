#include "backends/cpu/nodes/attention/problem.h"

#include <algorithm>

#include "backends/cpu/loop/tuning.h"
#include "base/index_fault.h"
#include "kernels/cpu/indexed.h"

namespace foothill::backends::cpu {
namespace {

// The inputs that all three kinds have.
template <class Kind>
AttentionProblem scoringOf(const Job& job) {
  return {job.inputs[Kind::q],      {job.inputs[Kind::k]},
          {job.inputs[Kind::v]},    floatAt(matrixOf(job.inputs[Kind::scale])),
          job.optional(Kind::bias), job.optional(Kind::hidden)};
}

// `numbers` describes each sequence, or one that stands for all.
void listSequences(AttentionProblem& p, std::span<const int64_t> numbers) {
  const auto described = static_cast<int64_t>(numbers.size()) / FOOTHILL_SEQUENCE_NUMBERS;
  const int64_t count = std::max(described, p.query.shape[0]);
  const bool packsQueries = p.query.shape[0] < count;
  const bool packsKeys = p.table == nullptr && p.key.codes.shape[0] < count;
  p.sequences.reserve(static_cast<size_t>(count));
  AttendedSequence s;
  for (; s.item < count; ++s.item) {
    const int64_t* own = numbers.data() + s.item % described * FOOTHILL_SEQUENCE_NUMBERS;
    s.firstScore += p.query.shape[1] * s.queries * s.keys;
    s.firstQuery = packsQueries ? s.firstQuery + s.queries : 0;
    s.firstKey = packsKeys ? s.firstKey + s.keys : 0;
    s.queries = own[FOOTHILL_SEQUENCE_QUERIES];
    s.keys = own[FOOTHILL_SEQUENCE_KEYS];
    s.lowest = own[FOOTHILL_SEQUENCE_LOWEST];
    s.highest = own[FOOTHILL_SEQUENCE_HIGHEST];
    s.prefix = own[FOOTHILL_SEQUENCE_PREFIX];
    p.sequences.push_back(s);

    const bool last = s.item == count - 1;
    if (const int64_t end = s.firstQuery + s.queries; end < p.query.shape[2] && (last || !packsQueries)) {
      p.sequences.push_back({.item = s.item, .firstQuery = end, .queries = p.query.shape[2] - end, .isPadding = true});
    }
    if (const int64_t end = s.firstKey + s.keys; !p.table && end < p.key.codes.shape[2] && (last || !packsKeys)) {
      p.sequences.push_back({.item = s.item, .firstKey = end, .keys = p.key.codes.shape[2] - end, .isPadding = true});
    }
  }
}

template <class Kind>
void readDropoutAndSequences(AttentionProblem& p, const Job& job) {
  listSequences(p, job.attributes.first(job.attributes.size() - 1).subspan(Kind::sequences));
  const View* keep = job.optional(Kind::keep);
  p.drops = keep != nullptr;
  if (!p.drops) return;
  p.keep = floatAt(matrixOf(*keep));
  p.keptBits = job.optional(Kind::keptBits);
  if (p.keptBits != nullptr) return;
  p.seed = static_cast<uint64_t>(loadIndex(job.optional(Kind::seed)->data, DType::kI64));
  p.offset = static_cast<uint64_t>(loadIndex(job.optional(Kind::offset)->data, DType::kI64));
}

void checkPages(const AttentionProblem& p) {
  const IndexRange valid = IndexRange::into(p.key.codes.shape[0], false);
  const int64_t pageKeys = p.key.codes.shape[2];
  for (const AttendedSequence& s : p.sequences) {
    const KeyRange reach = s.reach(0, s.queries - 1);
    if (s.queries == 0 || reach.empty()) continue;
    for (int64_t column = reach.begin / pageKeys; column * pageKeys < reach.end; ++column) {
      if (const int64_t page = p.pageAt(s.item, column); !valid.contains(page)) {
        failOnIndex("index", page, valid, Shape{s.item, column}, p.table->shape, p.table->strides);
      }
    }
  }
}

}  // namespace

AttentionProblem AttentionProblem::ofAttention(const Job& job) {
  using Kind = node::Attention;
  AttentionProblem p = scoringOf<Kind>(job);
  const int64_t whole[FOOTHILL_SEQUENCE_NUMBERS] = {p.query.shape[2], p.key.codes.shape[2],
                                                    job.attributes[Kind::lowest], job.attributes[Kind::highest]};
  listSequences(p, whole);
  return p;
}

AttentionProblem AttentionProblem::ofSequences(const Job& job) {
  using Kind = node::SequenceAttention;
  AttentionProblem p = scoringOf<Kind>(job);
  p.sinks = job.optional(Kind::sinks);
  p.table = job.optional(Kind::table);
  p.key.tail = job.optional(Kind::keyTail);
  p.key.scale = job.optional(Kind::keyScale);
  p.key.offset = job.optional(Kind::keyOffset);
  p.value.scale = job.optional(Kind::valueScale);
  p.value.offset = job.optional(Kind::valueOffset);
  readDropoutAndSequences<Kind>(p, job);
  if (p.table != nullptr) checkPages(p);
  return p;
}

AttentionProblem AttentionProblem::ofGradient(const Job& job) {
  AttentionProblem p = scoringOf<node::SequenceAttentionGrad>(job);
  readDropoutAndSequences<node::SequenceAttentionGrad>(p, job);
  return p;
}

int64_t AttentionProblem::blockKeys() const {
  return std::clamp(kKeyBlockElements / (depth + width) / kKeyUnit * kKeyUnit, kKeyUnit, kMostKeysOfBlock);
}

int64_t AttentionProblem::workBytes() const {
  int64_t bytes = 0;
  for (const AttendedSequence& s : sequences) {
    // Reading a key takes as long as using it for several rows.
    const ProductSize work{groups, rowsOf(s) + kFewRows, s.keys + 1, depth + width};
    bytes += std::min(work.multiplyAdds() / kMultiplyAddsPerByte, INT64_MAX - bytes);
  }
  return bytes;
}

int64_t AttentionProblem::pageAt(int64_t item, int64_t column) const {
  return loadIndex(table->data + (item * table->strides[0] + column * table->strides[1]) * table->size(), table->dtype);
}

SequenceTasks::SequenceTasks(const AttentionProblem& p, FunctionRef<int64_t(const AttendedSequence&)> partsOf) : p_(p) {
  ends_.reserve(p.sequences.size() + 1);
  ends_.push_back(0);
  for (const AttendedSequence& sequence : p.sequences) ends_.push_back(ends_.back() + p.groups * partsOf(sequence));
}

SequenceTasks::Task SequenceTasks::operator[](int64_t task) const {
  const auto end = std::upper_bound(ends_.begin(), ends_.end(), task);
  const int64_t parts = (end[0] - end[-1]) / p_.groups;
  task -= end[-1];
  return {p_.sequences[static_cast<size_t>(end - ends_.begin() - 1)], task / parts, task % parts, parts};
}

}  // namespace foothill::backends::cpu
