# c2xx_library(FOLDER DEPENDENCY...) makes the target c2xx_FOLDER from the C files below FOLDER.
function(c2xx_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(c2xx_${folder} STATIC ${sources})
  target_include_directories(c2xx_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${folder})
  target_link_libraries(c2xx_${folder} PUBLIC ${ARGN})
endfunction()

c2xx_library(support PkgConfig::GLib PkgConfig::Jansson)
target_compile_definitions(c2xx_support PRIVATE C2XX_VERSION="${PROJECT_VERSION}")

c2xx_library(isa)

c2xx_library(semantics c2xx_isa)

c2xx_library(device c2xx_support)

c2xx_library(coff c2xx_support)

c2xx_library(front c2xx_support)

c2xx_library(ir c2xx_support llvm)

c2xx_library(irgen c2xx_front c2xx_ir)

c2xx_library(profile c2xx_support c2xx_isa)

c2xx_library(opt c2xx_ir c2xx_profile)

c2xx_library(codegen c2xx_ir c2xx_isa c2xx_semantics m)

c2xx_library(asm c2xx_isa c2xx_coff)

c2xx_library(hex c2xx_coff)

c2xx_library(objdump c2xx_asm c2xx_hex)

c2xx_library(load c2xx_hex c2xx_device)

c2xx_library(spm PkgConfig::GLib lpsolve)

c2xx_library(link c2xx_isa c2xx_coff c2xx_device c2xx_profile c2xx_spm)

c2xx_library(sim c2xx_isa c2xx_device c2xx_coff c2xx_asm c2xx_hex c2xx_profile m)
include(sim/library.cmake)

c2xx_library(fit c2xx_link lpsolve m)

c2xx_library(driver c2xx_irgen c2xx_opt c2xx_codegen c2xx_asm c2xx_link c2xx_fit c2xx_coff llvm)

c2xx_library(compare c2xx_support m)
