// std::is_same without its header, which would hide a public header's missing includes and slow every check.
#pragma once

template <class Left, class Right>
struct Same {
  static const bool value = false;
};

template <class Both>
struct Same<Both, Both> {
  static const bool value = true;
};
