#pragma once

#include "triton/emit/program.h"
#include "triton/emit/tensor.h"

namespace foothill::triton {

// Writes the C function of a program: its statements, its loops over blocks, and the places of blocks in scratch
// memory.
class Emitter {
 public:
  template <class... Args>
  void line(FormatString<Args...> pattern, const Args&... arguments) {
    append(format(pattern, arguments...));
  }
  // `head {`, what `body` writes, and `}`. It is guessed to run `turns` times.
  void nest(const std::string& head, const std::function<void()>& body, int64_t turns = 1);
  void label(const std::string& name);
  std::string freshName(std::string_view prefix);

  // Calls `body` once, inside loops over the shape. Unless `ordered`, no turn of the innermost may depend on another.
  void forEach(const Extents& shape, const std::function<void(const Index&)>& body, bool ordered = false,
               Expression::Axes axes = Expression::kNone);

  // The memory is free for others once no tensor reads it.
  Tensor allocate(Element element, const Extents& shape);
  // `to` is in memory.
  void fill(const Tensor& to, const Tensor& from);
  Tensor copy(const Tensor& tensor);
  Tensor inMemory(const Tensor& tensor) { return tensor->data.empty() ? copy(tensor) : tensor; }
  // The same elements, computed here and now.
  Tensor evaluated(const Tensor& tensor);
  Tensor scalar(Element element, const Expression& value);
  Tensor reshape(const Tensor& tensor, const Extents& shape);

  // Registers a site at the current location.
  int site(Service service, std::string text = {});
  void serve(Service service, const Tensor& out, const Tensor& a, const Tensor& b = {}, std::string text = {});
  void failIf(const std::string& condition, std::string text);
  void addWork(int64_t bytes);

  // What `compute` returned for this key, if the code that it wrote then has run by now. Otherwise calls it.
  std::string once(const std::string& key, const std::function<std::string()>& compute);
  // After a block was changed in place.
  void forgetComputed();

  Program finish();

  Location location;
  Program program;

 private:
  void append(const std::string& text);

  std::string body_;
  int64_t names_ = 0;
  int64_t turns_ = 1;
  std::vector<std::map<std::string, std::string>> computed_{1};  // for each open brace
  // Offsets by size. Tensors hold it too.
  std::shared_ptr<std::multimap<int64_t, int64_t>> freed_ = std::make_shared<std::multimap<int64_t, int64_t>>();
};

}  // namespace foothill::triton
