import {isOwnCode} from '../layout.ts'
import {type Proposals, type Stack, when} from '../stack.ts'

const LIST = 'CMakeLists.txt'
const HAS_TESTS = /^[^#\n]*\b(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/im

// The user's own `build` may be configured in any way, so werk keeps a folder of its own, which ignores itself.
const FOLDER = 'cmake-build-werk'
const BUILD = [
  `mkdir -p ${FOLDER}`,
  `echo '*' >${FOLDER}/.gitignore`,
  `cmake -B ${FOLDER}`,
  `cmake --build ${FOLDER} -j "$(getconf _NPROCESSORS_ONLN)"`,
].join(' && ')

export const cmake: Stack = {
  name: 'CMake',
  markers: /^CMakeLists\.txt$/,
  oneAtATime: true,
  programs: ['cmake', 'ctest', 'c++'],
  variables: ['CC', 'CXX', 'CFLAGS', 'CXXFLAGS', 'CMAKE_GENERATOR', 'CMAKE_BUILD_TYPE'],
  covers: () => true,
  detect(folder): Proposals {
    const lists = folder.files.filter((file) => /(?:^|\/)CMakeLists\.txt$|\.cmake$/.test(file) && isOwnCode(file))
    const tested = folder.has(LIST) && folder.mentions(HAS_TESTS, ...lists)
    // Without tests it is often the native part of a package, which only that package's own tools can configure.
    return [when(tested, 'unit', `${BUILD} && ctest --test-dir ${FOLDER} --output-on-failure`)]
  },
}
