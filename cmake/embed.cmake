# Writes OUTPUT, a source file that holds every file of FILES ("name=path|name=path"), the VERSION,
# and a digest of the files that SOURCES lists, for io/embedded.hpp.
string(REPLACE "|" ";" entries "${FILES}")
set(arrays "")
set(rows "")
set(index 0)
foreach(entry IN LISTS entries)
  string(REGEX MATCH "^([^=]+)=(.*)$" _ "${entry}")
  set(name "${CMAKE_MATCH_1}")
  file(READ "${CMAKE_MATCH_2}" text)
  string(APPEND arrays "const char file_${index}[] = R\"embedded(${text})embedded\";\n")
  string(APPEND rows "      {\"${name}\", {file_${index}, sizeof file_${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(STRINGS "${SOURCES}" sources)
foreach(source IN LISTS sources)
  file(SHA1 "${source}" digest)
  string(SHA1 build "${build}${digest}")
endforeach()
file(WRITE "${OUTPUT}" "#include \"io/embedded.hpp\"\nconst char* io::version() { return \"${VERSION}\"; }\n"
  "const char* io::build() { return \"${build}\"; }\nnamespace {\n${arrays}}\n"
  "const io::EmbeddedFiles& io::embedded_files() {\n  static const EmbeddedFiles files{\n${rows}  };\n  return files;\n}\n")
