# `cudalab` has these built when one of their commands is first used.
foreach(folder IN ITEMS markdown classroom editions handbook selftest comparison cli)
  add_subdirectory(${folder})
endforeach()
